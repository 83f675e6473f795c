"""A short, seeded chaos run. docs/promises.md has the long one's figures."""

import pytest

from benchmarks.chaos.run import run
from rig.processes import find_program


@pytest.mark.timeout(1200)
@pytest.mark.parametrize(("embedded", "faults"), [(True, 9), (False, 16)], ids=["embedded", "cluster"])
def test_one_round_of_chaos_loses_nothing(tmp_path, embedded, faults, monkeypatch):
    find_program("bwrap", "bubblewrap")
    monkeypatch.setattr("benchmarks.chaos.run.RECOVERY_SECONDS", 119)  # that play comes back, not how soon
    findings = run(faults, seed=1, embedded=embedded, folder=tmp_path, lengths=(1, 2))
    assert findings.problems == []
    assert len(findings.faults) == faults
    assert (
        min(findings.hosted_matches, findings.resumed_matches, findings.finished_tournaments, findings.turns_seen) > 0
    )
