{{- define "intray.selector" -}}
app.kubernetes.io/name: intray
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "intray.server" -}}
{{ include "intray.selector" . }}
app.kubernetes.io/component: server
{{- end }}

{{/* The variables in a map. A whole number would otherwise come out as 1e+06. */}}
{{- define "intray.env" -}}
{{- range $name, $value := . }}
- name: {{ $name }}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
{{- end }}
{{- end }}

{{/* What all pods share. Service links would add variables that start with INTRAY_. */}}
{{- define "intray.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
{{- end }}

{{- define "intray.user" -}}
runAsNonRoot: true
runAsUser: 10001
runAsGroup: 10001
fsGroup: 10001
fsGroupChangePolicy: OnRootMismatch
{{- end }}
