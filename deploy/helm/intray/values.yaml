# The address that browsers use, such as https://intray.example.com. Required.
publicURL: ""
# The first owner's email. Required.
ownerEmail: ""
imagePullSecrets: []

server:
  # Built from deploy/Dockerfile and pushed to a registry of yours. Required.
  image: ""
  # An existing Secret with INTRAY_DATABASE_URL and INTRAY_SECRET_KEY. Its other
  # keys, such as INTRAY_OIDC_CLIENT_SECRET, become variables too. Required.
  existingSecret: ""
  replicas: 2
  # Other settings, such as INTRAY_TRUSTED_PROXY: 10.0.0.0/8.
  env: {}
  # How long a stopping pod goes on serving, while the cluster turns away from it.
  drainSeconds: 10
  # Prometheus metrics on the pods' port 7701, which the Service leaves out.
  metrics: false
  podAnnotations: {}
  resources:
    requests: {cpu: 250m, memory: 256Mi}
  nodeSelector: {}
  tolerations: []

ingress:
  enabled: false
  className: ""
  # The Secret with the certificate for publicURL's host.
  tlsSecret: ""
  # These are for ingress-nginx. Any controller must pass streams and uploads through.
  annotations:
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "660"
    nginx.ingress.kubernetes.io/enable-access-log: "false"

worker:
  # Each worker is a pod with a volume and a token of its own. For each, name an
  # existing Secret with INTRAY_TOKEN. Its other keys, such as a model's, become variables too.
  #   pool:
  #     one: {existingSecret: intray-worker-one}
  #     two: {existingSecret: intray-worker-two, env: {INTRAY_LABEL: large}}
  pool: {}
  # Required if there is a worker.
  image: ""
  # Settings of every worker, such as INTRAY_PASS_ENV: ANTHROPIC_API_KEY.
  env: {}
  # The home directory: logins, checkouts, and results that are yet to be delivered.
  storage: 20Gi
  storageClassName: ""
  # Agents' sandboxes need looser ones than these: see docs/deploying.md.
  podSecurityContext:
    seccompProfile: {type: RuntimeDefault}
  securityContext:
    allowPrivilegeEscalation: false
    capabilities: {drop: [ALL]}
  hostUsers: true
  resources:
    requests: {cpu: "1", memory: 2Gi}
  nodeSelector: {}
  tolerations: []
