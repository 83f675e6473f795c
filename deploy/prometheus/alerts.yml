# docs/operating.md says what to do about each.
groups:
  - name: showring
    rules:
      - alert: QueueStalled
        expr: max(showring_queue_wait_seconds{queue="referee"}) > 300
        for: 2m
        labels: {severity: page}
        annotations: {summary: A match has waited over five minutes for a referee.}

      - alert: MatchesVoided
        expr: sum by (cause) (increase(showring_voids_total[15m])) > 3
        labels: {severity: ticket}
        annotations: {summary: "Faults of the server's keep voiding matches: {{ $labels.cause }}."}

      - alert: RefereeOverloaded
        expr: rate(showring_behind_seconds_total[5m]) > 0.1
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.instance }} can't keep up with its bots, and is stopping their clocks."}

      - alert: RatingLag
        expr: max(showring_queue_wait_seconds{queue="rating"}) > 60
        for: 2m
        labels: {severity: page}
        annotations: {summary: A finished match has waited over a minute to be rated.}

      - alert: NoReferee
        expr: (max(showring_referees) or vector(0)) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: No referee is known to be alive.}

      - alert: EventMissed
        expr: max(delta(showring_tournaments{status="missed"}[6h])) > 0
        labels: {severity: ticket}
        annotations: {summary: A tournament could not start in time.}

      - alert: BackendAway
        expr: min by (backend) (showring_backend_up) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: "The {{ $labels.backend }} does not answer."}

      - alert: SomethingSkipped
        expr: sum by (kind) (increase(showring_skipped_total[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "A sweep is passing over a broken {{ $labels.kind }}."}

      - alert: RoleDown
        expr: up{job="showring"} == 0
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.instance }} does not answer."}
