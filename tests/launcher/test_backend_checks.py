from dashboard.ladder_metrics import PresenceMetrics, StoreMetrics
from ladder.bus import RedisBus
from launcher.backend_checks import BackendChecks
from rig.waiting import free_port


def test_the_databases_gauges_stay_while_only_redis_is_away(database):
    bus = RedisBus(f"redis://127.0.0.1:{free_port()}")
    checks = BackendChecks(database, bus)
    checks.readers.update(database=StoreMetrics(database), bus=PresenceMetrics(bus))
    found = {metric.name: [sample.value for sample in metric.samples] for metric in checks.collect()}
    assert found["showring_backend_up"] == [False, True]
    assert {"showring_matches", "showring_referees"} & set(found) == {"showring_matches"}
