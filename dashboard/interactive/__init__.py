"""The pages on which people sign in, play and change things. They only translate: `ladder.actions` has the rules."""

from fastapi import APIRouter

from dashboard.interactive import account, play, sign_in

router = APIRouter()
for subject in (sign_in, account, play):
    router.include_router(subject.router)
