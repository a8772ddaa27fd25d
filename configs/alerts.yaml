# Prometheus alert rules for askbridge. List this file under rule_files, and name the scrape job "askbridge".
# Every node reports the same gauges, so they take max or min; counters are summed.
groups:
  - name: askbridge
    rules:
      - alert: AskbridgeDown
        expr: up{job="askbridge"} == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: Check that the server runs, and that the scrape sends viewer_key. Open waits are kept.

      - alert: AskbridgeStoreDown
        expr: askbridge_store_up == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot read its store"
          description: It takes no question or answer until it can. Check Redis, or the disk of data_dir.

      - alert: AskbridgeChannelDown
        expr: min by (job, channel) (askbridge_channel_healthy) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Channel {{ $labels.channel }} is failing
          description: Run `askbridge status` for its last error.

      - alert: AskbridgeQueueLagging
        expr: max by (job, channel) (askbridge_queue_lag_seconds) > 120
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Channel {{ $labels.channel }} is {{ $value | humanizeDuration }} behind
          description: Its service is slow, down or limiting the rate. The waits can still be answered in the console.

      - alert: AskbridgeDeliveryFailed
        expr: sum by (job, channel) (increase(askbridge_deliveries_total{outcome="failed"}[15m])) > 0
        labels:
          severity: warning
        annotations:
          summary: Channel {{ $labels.channel }} refused a card for good
          description: Run `askbridge status` for the reason, mend it, and retry the delivery in the console.

      # The limit is for each owner and the count is for all, so on a team this fires early.
      - alert: AskbridgeNearOpenWaitLimit
        expr: max by (job) (askbridge_open_waits / (askbridge_open_waits_limit > 0)) > 0.8
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Open waits are at {{ $value | humanizePercentage }} of the limit
          description: At the limit new questions are refused. Answer or cancel some, or raise limits.open_waits.

      - alert: AskbridgeClockLagging
        expr: max by (job) (askbridge_clock_lag_seconds) > 60
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: Waits are not expiring on time
          description: The store may be full or refusing writes. See the server's log.

      - alert: AskbridgeQuestionUnanswered
        expr: max by (job) (askbridge_oldest_open_wait_seconds) > 4 * 3600
        labels:
          severity: info
        annotations:
          summary: An agent has waited {{ $value | humanizeDuration }} for an answer
          description: Run `askbridge list`, or open the console.
