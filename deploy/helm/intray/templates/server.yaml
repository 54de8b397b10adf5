{{- $server := .Values.server }}
{{- $env := dict
  "INTRAY_PUBLIC_URL" (required "Set publicURL to the address that browsers use." .Values.publicURL)
  "INTRAY_EMAIL" (required "Set ownerEmail to the first owner's email." .Values.ownerEmail)
  "INTRAY_DRAIN_DELAY" (printf "%ds" (int $server.drainSeconds))
  "INTRAY_METRICS_ADDR" (ternary ":7701" "" $server.metrics)
  "INTRAY_LOG_FORMAT" "json" }}
{{- $secret := required "Set server.existingSecret to a Secret with INTRAY_DATABASE_URL and INTRAY_SECRET_KEY." $server.existingSecret }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-server
  labels: {{- include "intray.server" . | nindent 4 }}
spec:
  replicas: {{ $server.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "intray.server" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "intray.server" . | nindent 8 }}
      annotations: {{ toJson $server.podAnnotations }}
    spec:
      {{- include "intray.pod" . | nindent 6 }}
      nodeSelector: {{ toJson $server.nodeSelector }}
      tolerations: {{ toJson $server.tolerations }}
      terminationGracePeriodSeconds: {{ add $server.drainSeconds 30 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "intray.server" . | nindent 14 }}
      securityContext:
        {{- include "intray.user" . | nindent 8 }}
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: {{ required "Set server.image to the image that you built." $server.image | quote }}
          envFrom:
            - secretRef: {name: {{ quote $secret }}}
          env:
            {{- /* Named one by one, so that a pod without either doesn't start. */}}
            {{- range list "INTRAY_DATABASE_URL" "INTRAY_SECRET_KEY" }}
            - name: {{ . }}
              valueFrom:
                secretKeyRef: {name: {{ quote $secret }}, key: {{ . }}}
            {{- end }}
            {{- include "intray.env" (mergeOverwrite $env $server.env) | trim | nindent 12 }}
          ports:
            - {name: http, containerPort: 7700}
            {{- if $server.metrics }}
            - {name: metrics, containerPort: 7701}
            {{- end }}
          # A server listens once it has migrated, and must not be killed before.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 1800
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
          # This one leaves the database out, since a restart wouldn't mend that.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          resources: {{ toJson $server.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {}}
