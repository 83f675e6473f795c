"""A competition's page: for anyone its teams, for a member their own, and for the staff rulings and grades."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from dashboard.interactive.forms import Number, Text, go_to
from dashboard.interactive.rates import rates_of
from dashboard.interactive.zipping import zipped
from dashboard.pages.rendering import render
from dashboard.visit import Visit
from ladder.actions.competitions import people, rulings, showing, teams

router = APIRouter(prefix="/competitions")


@router.post("/join")
def join(request: Request, visit: Visit, invitation: Text = "") -> Response:
    rates_of(request).sign_ins.charge(request)
    return _shown(people.join(visit.database, visit.caller, invitation))


@router.get("/{competition_id}")
def competition(request: Request, visit: Visit, competition_id: int) -> Response:
    shown = showing.show(visit.database, visit.caller, competition_id)
    roster = people.list_people(visit.database, visit.caller, competition_id) if shown.role == "staff" else []
    return render(request, "staff/competition.html", competition=shown, roster=roster)


@router.get("/{competition_id}/grades.csv")
def grades(visit: Visit, competition_id: int) -> Response:
    table = showing.grades(visit.database, visit.caller, competition_id).as_csv()
    # Without the byte order mark, Excel garbles every name with an accent.
    return Response(table.encode("utf-8-sig"), media_type="text/csv", headers=_saved_as(f"grades-{competition_id}.csv"))


@router.get("/{competition_id}/export.zip")
def export(visit: Visit, competition_id: int) -> Response:
    archive = zipped(showing.export(visit.database, visit.caller, competition_id))
    return StreamingResponse(
        archive, media_type="application/zip", headers=_saved_as(f"competition-{competition_id}.zip")
    )


@router.post("/{competition_id}/extend")
def extend(visit: Visit, competition_id: int, team: Text = "", until: Text = "") -> Response:
    rulings.extend(visit.database, visit.caller, competition_id, team, until)
    return _shown(competition_id)


@router.post("/{competition_id}/accept")
def accept(visit: Visit, competition_id: int, team: Text, version: Number) -> Response:
    rulings.accept(visit.database, visit.caller, competition_id, team, version)
    return _shown(competition_id)


@router.post("/{competition_id}/disqualify")
def disqualify(visit: Visit, competition_id: int, team: Text = "", reason: Text = "") -> Response:
    rulings.disqualify(visit.database, visit.caller, competition_id, team, reason)
    return _shown(competition_id)


@router.post("/{competition_id}/reinstate")
def reinstate(visit: Visit, competition_id: int, team: Text) -> Response:
    rulings.reinstate(visit.database, visit.caller, competition_id, team)
    return _shown(competition_id)


@router.post("/{competition_id}/rerun")
def rerun(visit: Visit, competition_id: int) -> Response:
    rulings.rerun(visit.database, visit.caller, competition_id)
    return _shown(competition_id)


@router.post("/{competition_id}/team/ask")
def ask_to_join(visit: Visit, competition_id: int, account: Text = "") -> Response:
    teams.ask(visit.database, visit.caller, competition_id, account)
    return go_to(f"/competitions/{competition_id}#asked")


@router.post("/{competition_id}/team/join")
def join_team(visit: Visit, competition_id: int, team: Text) -> Response:
    teams.join(visit.database, visit.caller, competition_id, team)
    return _shown(competition_id)


def _shown(competition_id: int) -> Response:
    return go_to(f"/competitions/{competition_id}")


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
