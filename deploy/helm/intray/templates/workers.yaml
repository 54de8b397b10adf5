{{- $all := .Values.worker }}
{{- range $name, $worker := $all.pool }}
{{- $fullName := printf "%s-worker-%s" $.Release.Name $name }}
{{- $labels := printf "%s\napp.kubernetes.io/component: worker-%s" (include "intray.selector" $) $name }}
{{- $env := dict "INTRAY_URL" (printf "http://%s-server:7700" $.Release.Name) }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $fullName }}
  labels: {{- $labels | nindent 4 }}
spec:
  # A token is one worker, so a second pod needs an entry of its own.
  replicas: 1
  serviceName: {{ $fullName }}
  # Otherwise a pod that fails would hold up the update that mends it.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      {{- include "intray.pod" $ | nindent 6 }}
      nodeSelector: {{ toJson $all.nodeSelector }}
      tolerations: {{ toJson $all.tolerations }}
      {{- if not $all.hostUsers }}
      hostUsers: false
      {{- end }}
      securityContext: {{- mergeOverwrite (include "intray.user" $ | fromYaml) $all.podSecurityContext | toYaml | nindent 8 }}
      containers:
        - name: worker
          image: {{ required "Set worker.image to the image that you built." $all.image | quote }}
          envFrom:
            - secretRef: {name: {{ required (printf "Set worker.pool.%s.existingSecret to a Secret with INTRAY_TOKEN." $name) $worker.existingSecret | quote }}}
          env: {{- include "intray.env" (mergeOverwrite $env $all.env (default dict $worker.env)) | trim | nindent 12 }}
          resources: {{ toJson $all.resources }}
          securityContext: {{ toJson $all.securityContext }}
          volumeMounts:
            - {name: home, mountPath: /home/intray}
  volumeClaimTemplates:
    - metadata: {name: home}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $all.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote $all.storage }}}
{{- end }}
