publicURL: https://intray.example.com
ownerEmail: owner@example.com

server:
  image: registry.example.com/intray:0.1.0
  existingSecret: intray
  metrics: true
  env:
    INTRAY_TRUSTED_PROXY: 10.0.0.0/8

ingress:
  enabled: true
  className: nginx
  tlsSecret: intray-tls

worker:
  image: registry.example.com/intray-worker:0.1.0
  env:
    INTRAY_PASS_ENV: ANTHROPIC_API_KEY
  pool:
    one: {existingSecret: intray-worker-one}
