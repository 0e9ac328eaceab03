groups:
  - name: framewatch-recording
    rules:
      - record: app_build:framewatch_frame_seconds:p99_5m
        expr: histogram_quantile(0.99, sum by (app, build, le) (rate(framewatch_frame_seconds_bucket[5m])))
      - record: server:framewatch_hitches:ratio_rate5m
        expr: |
          sum by (instance, app, server) (rate(framewatch_hitches_total[5m]))
            / sum by (instance, app, server) (rate(framewatch_frame_seconds_count[5m]))
      - record: server:framewatch_busy_seconds:budget_share_5m
        expr: |
          max by (instance, app, server) (
            rate(framewatch_busy_seconds_sum[5m]) / rate(framewatch_busy_seconds_count[5m])
              / framewatch_budget_seconds
          )

  - name: framewatch-servers
    rules:
      - alert: FramewatchServerHung
        expr: framewatch_hung_sessions > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.app }} {{ $labels.server }} is hung; 'framewatch alerts' names the phase"
      - alert: FramewatchServerLost
        expr: increase(framewatch_lost_sessions_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.app }} {{ $labels.server }} went silent without a goodbye"
      - alert: FramewatchServerHitching
        expr: server:framewatch_hitches:ratio_rate5m > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the frames of {{ $labels.app }} {{ $labels.server }} are hitches"
      - alert: FramewatchServerLowHeadroom
        expr: server:framewatch_busy_seconds:budget_share_5m > 0.9
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }} {{ $labels.server }} is busy for {{ $value | humanizePercentage }} of its budget"
      - alert: FramewatchFramesDropped
        expr: increase(framewatch_dropped_frames_total[10m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.app }} {{ $labels.server }} dropped frames that it could not send"

  - name: framewatch-daemons
    rules:
      - alert: FramewatchDaemonDown
        expr: up{job="framewatch"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "framewatchd on {{ $labels.instance }} does not answer"
      - alert: FramewatchStoreFailing
        expr: framewatch_store_ok == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "framewatchd on {{ $labels.instance }} cannot store frames; 'framewatch status' says why"
