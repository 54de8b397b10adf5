apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-server
  labels: {{- include "intray.server" . | nindent 4 }}
spec:
  selector: {{- include "intray.server" . | nindent 4 }}
  ports:
    - {name: http, port: 7700, targetPort: http}
