"""The pages on which people sign in, play and change things. They only translate: `ladder.actions` has the rules."""

from fastapi import APIRouter

from dashboard.interactive import account, sign_in

router = APIRouter()
for subject in (sign_in, account):
    router.include_router(subject.router)
