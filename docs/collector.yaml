# An OpenTelemetry Collector for a team: it takes spans from each member's
# codexd and forwards them to one backend. export.md says how to run it.

extensions:
  bearertokenauth:
    token: ${env:TEAM_TOKEN}
  file_storage:
    directory: ${env:QUEUE_DIR}
    create_directory: true
    fsync: true

receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:LISTEN:-0.0.0.0:4318}
        auth:
          authenticator: bearertokenauth
        tls:
          cert_file: ${env:TLS_CERT}
          key_file: ${env:TLS_KEY}

exporters:
  otlp_http:
    endpoint: ${env:BACKEND}
    # codexd moves on once the Collector has answered. So queue on disk, never
    # give up, and add no batch processor: it answers while spans are in memory.
    sending_queue:
      storage: file_storage
    retry_on_failure:
      max_elapsed_time: 0s

service:
  extensions: [bearertokenauth, file_storage]
  telemetry:
    metrics:
      level: none
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlp_http]
