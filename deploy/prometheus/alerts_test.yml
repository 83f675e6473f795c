# promtool test rules deploy/prometheus/alerts_test.yml
rule_files: [alerts.yml]

tests:
  - name: a queue that stands still, and then moves
    interval: 1m
    input_series:
      - {series: 'showring_queue_wait_seconds{queue="referee"}', values: 0+60x10 0x5}
      - {series: 'showring_queue_wait_seconds{queue="rating"}', values: 1x15}
    alert_rule_test:
      - {eval_time: 7m, alertname: QueueStalled}
      - eval_time: 9m
        alertname: QueueStalled
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: A match has waited over five minutes for a referee.}
      - {eval_time: 9m, alertname: RatingLag}
      - {eval_time: 12m, alertname: QueueStalled}

  - name: ratings that fall behind
    interval: 1m
    input_series:
      - {series: 'showring_queue_wait_seconds{queue="rating"}', values: 0 90 0 0+60x6}
    alert_rule_test:
      - {eval_time: 2m, alertname: RatingLag}
      - eval_time: 8m
        alertname: RatingLag
        exp_alerts:
          - exp_labels: {severity: page}
            exp_annotations: {summary: A finished match has waited over a minute to be rated.}

  - name: one void is no alarm, and a run of them on two referees is
    interval: 1m
    input_series:
      - {series: 'showring_voids_total{cause="house", instance="a"}', values: 0x5 1x15}
      - {series: 'showring_voids_total{cause="game", instance="a"}', values: 0x15 1 2 2}
      - {series: 'showring_voids_total{cause="game", instance="b"}', values: 7x15 0 1 2}
    alert_rule_test:
      - {eval_time: 15m, alertname: MatchesVoided}
      - eval_time: 18m
        alertname: MatchesVoided
        exp_alerts:
          - exp_labels: {severity: ticket, cause: game}
            exp_annotations: {summary: "Faults of the server's keep voiding matches: game."}

  - name: one referee is behind for half of the time, and another only while a crowd arrives
    interval: 1m
    input_series:
      - {series: 'showring_behind_seconds_total{instance="a"}', values: 0+30x10}
      - {series: 'showring_behind_seconds_total{instance="b"}', values: 0 20x9}
    alert_rule_test:
      - {eval_time: 3m, alertname: RefereeOverloaded}
      - eval_time: 10m
        alertname: RefereeOverloaded
        exp_alerts:
          - exp_labels: {severity: ticket, instance: a}
            exp_annotations: {summary: "a can't keep up with its bots, and is stopping their clocks."}

  - name: the referees stop, and later the dashboard that counts them
    interval: 1m
    input_series:
      - {series: showring_referees, values: 2 1 0 0 0 2 2 stale}
    alert_rule_test:
      - {eval_time: 1m, alertname: NoReferee}
      - eval_time: 4m
        alertname: NoReferee
        exp_alerts: &no_referee
          - exp_labels: {severity: page}
            exp_annotations: {summary: No referee is known to be alive.}
      - {eval_time: 6m, alertname: NoReferee}
      - {eval_time: 9m, alertname: NoReferee, exp_alerts: *no_referee}

  - name: an old missed event is no news, and one missed while all was down is
    interval: 1m
    input_series:
      - {series: 'showring_tournaments{status="missed"}', values: 3x10 _x60 4x400}
    alert_rule_test:
      - {eval_time: 10m, alertname: EventMissed}
      - eval_time: 75m
        alertname: EventMissed
        exp_alerts:
          - exp_labels: {severity: ticket}
            exp_annotations: {summary: A tournament could not start in time.}
      - {eval_time: 7h, alertname: EventMissed}

  - name: the database and a worker go away
    interval: 1m
    input_series:
      - {series: 'showring_backend_up{backend="database"}', values: 1 0x10}
      - {series: 'showring_backend_up{backend="bus"}', values: 1x10}
      - {series: 'up{job="showring", instance="worker-1:9420"}', values: 1 0x10}
    alert_rule_test:
      - {eval_time: 1m, alertname: BackendAway}
      - eval_time: 3m
        alertname: BackendAway
        exp_alerts:
          - exp_labels: {severity: page, backend: database}
            exp_annotations: {summary: The database does not answer.}
      - {eval_time: 3m, alertname: RoleDown}
      - eval_time: 7m
        alertname: RoleDown
        exp_alerts:
          - exp_labels: {severity: ticket, job: showring, instance: "worker-1:9420"}
            exp_annotations: {summary: "worker-1:9420 does not answer."}

  - name: a ladder starts to raise
    interval: 1m
    input_series:
      - {series: 'showring_skipped_total{kind="ladder"}', values: 0x10 0+60x10}
    alert_rule_test:
      - {eval_time: 10m, alertname: SomethingSkipped}
      - eval_time: 15m
        alertname: SomethingSkipped
        exp_alerts:
          - exp_labels: {severity: ticket, kind: ladder}
            exp_annotations: {summary: A sweep is passing over a broken ladder.}
