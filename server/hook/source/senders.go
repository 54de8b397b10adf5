package source

import "github.com/tidwall/gjson"

var generic = Source{
	Name: "generic", Label: "Generic",
	Setup: []string{
		"POST JSON, a form or plain text to the URL. The fields title, body and key make the row.",
		"Send the secret as Authorization: Bearer, or sign with it by X-Hub-Signature-256 or Standard Webhooks.",
		"Set Idempotency-Key, so that a retry is taken once.",
	},
	proofs:     []proof{hubSignature, standardSignature, bearerToken},
	idHeaders:  []string{"Webhook-Id", "Idempotency-Key", "X-GitHub-Delivery"},
	eventParts: []string{`{{event | type | "message"}}`},
	subjects: map[string]subject{"": {
		title: "{{title}}", body: "{{body | text | message}}", key: "{{key}}",
		over: map[string][]string{"status": {"resolved"}},
	}},
}

var github = Source{
	Name: "github", Label: "GitHub",
	Setup: []string{
		"In the repository or organization, open Settings, Webhooks, Add webhook.",
		"Paste the URL as Payload URL, and the secret as Secret. Either content type works.",
		"Choose individual events: Issues, and if you want them Pull requests and Workflow runs.",
	},
	Defaults:     []string{"issues.opened", "issues.reopened", "pull_request.opened", "pull_request.reopened", "workflow_run.completed.failure"},
	proofs:       []proof{hubSignature},
	idHeaders:    []string{"X-GitHub-Delivery"},
	uniqueBodies: true,
	eventHeader:  "X-GitHub-Event",
	eventParts:   []string{"{{action}}", "{{label.name | workflow_run.conclusion}}"},
	subjects: map[string]subject{
		"issues": {
			title: "{{issue.title}}",
			body:  "{{issue.body}}\n\nOpened by {{issue.user.login}}: {{issue.html_url}}",
			key:   "{{repository.full_name}}#{{issue.number}}",
			over:  map[string][]string{"issue.state": {"closed"}, "action": {"closed", "deleted", "transferred"}},
		},
		"pull_request": {
			title: "{{pull_request.title}}",
			body:  "{{pull_request.body}}\n\nPull request by {{pull_request.user.login}}: {{pull_request.html_url}}",
			key:   "{{repository.full_name}}#{{pull_request.number}}",
			over:  map[string][]string{"pull_request.state": {"closed"}, "action": {"closed"}},
		},
		"issue_comment": {
			title: "Comment on {{issue.title}}",
			body:  "{{comment.body}}\n\nWritten by {{comment.user.login}}: {{comment.html_url}}",
			key:   "comment {{comment.id}}",
			over:  map[string][]string{"action": {"deleted"}},
		},
		"workflow_run": {
			title:    "{{workflow_run.name}} on {{workflow_run.head_branch}}: {{workflow_run.conclusion | workflow_run.status}}",
			body:     "It ran for commit {{workflow_run.head_sha}} of {{repository.full_name}}.\n\n{{workflow_run.html_url}}",
			key:      "workflow {{workflow_run.workflow_id}} {{workflow_run.head_repository.full_name}} {{workflow_run.head_branch}}",
			over:     map[string][]string{"workflow_run.conclusion": {"success"}},
			failures: true,
		},
	},
}

var gitlab = Source{
	Name: "gitlab", Label: "GitLab",
	Setup: []string{
		"In the project or group, open Settings, Webhooks, Add new webhook.",
		"Paste the URL, and the secret as Secret token. If you use a signing token instead, make that this hook's secret.",
		"Tick the events for issues, and if you want them those for merge requests and pipelines.",
	},
	Defaults:   []string{"issue.open", "issue.reopen", "merge_request.open", "merge_request.reopen", "pipeline.failed"},
	Touchy:     true,
	proofs:     []proof{gitlabToken, standardSignature},
	idHeaders:  []string{"Webhook-Id", "Idempotency-Key"}, // different events can share an X-Gitlab-Event-UUID
	eventParts: []string{"{{object_kind | event_name}}", "{{object_attributes.action | object_attributes.status}}"},
	subjects: map[string]subject{
		"issue":         gitlabThread("#"),
		"work_item":     gitlabThread("#"),
		"merge_request": gitlabThread("!"),
		"note": {
			title: "Comment on {{issue.title | merge_request.title | commit.title | snippet.title}}",
			body:  "{{object_attributes.note}}\n\nWritten by {{user.username}}: {{object_attributes.url}}",
			key:   "note {{object_attributes.id}}",
		},
		"pipeline": {
			title:    "Pipeline on {{object_attributes.ref}}: {{object_attributes.status}}",
			body:     "It ran for commit {{object_attributes.sha}} of {{project.path_with_namespace}}.\n\n{{object_attributes.url}}",
			key:      "pipeline {{project.id}} {{object_attributes.ref}} {{source_pipeline.project.id}}", // a child has its parent's ref
			over:     map[string][]string{"object_attributes.status": {"success"}},
			failures: true,
		},
	},
}

func gitlabThread(sigil string) subject {
	return subject{
		title: "{{object_attributes.title}}",
		body:  "{{object_attributes.description}}\n\n{{object_attributes.url}}",
		key:   "{{project.path_with_namespace}}" + sigil + "{{object_attributes.iid}}",
		over:  map[string][]string{"object_attributes.state": {"closed", "merged"}, "object_attributes.action": {"close", "merge"}},
	}
}

var linear = Source{
	Name: "linear", Label: "Linear", IssuesSecret: true,
	Setup: []string{
		"In Linear, open Settings, API, Webhooks, and make one with the URL.",
		"Tick Issues.",
		"Copy the signing secret that Linear shows, and make it this hook's secret.",
	},
	Defaults:   []string{"issue.create"},
	proofs:     []proof{linearSignature},
	idHeaders:  []string{"Linear-Delivery"},
	eventParts: []string{"{{type}}", "{{action}}", "{{data.state.type}}"},
	subjects: map[string]subject{
		"issue": {
			title: "{{data.title}}", body: "{{data.description}}\n\n{{url | data.url}}", key: "issue {{data.id}}",
			over: map[string][]string{"data.state.type": {"completed", "canceled", "duplicate"}, "action": {"remove"}, "data.trashed": {"true"}},
		},
		"comment": {
			title: "Comment on {{data.issue.title}}", body: "{{data.body}}\n\n{{url}}", key: "comment {{data.id}}",
			over: map[string][]string{"action": {"remove"}},
		},
	},
}

var sentry = Source{
	Name: "sentry", Label: "Sentry", IssuesSecret: true,
	Setup: []string{
		"In Sentry's settings, make an internal integration with the URL as its Webhook URL.",
		"Tick the issue webhooks, or turn on Alert Rule Action and add the integration to your alerts.",
		"Copy the integration's Client Secret, and make it this hook's secret.",
	},
	Defaults:    []string{"issue.created", "issue.unresolved", "event_alert", "metric_alert"},
	proofs:      []proof{hexMAC("Sentry-Hook-Signature", "")},
	idHeaders:   []string{"Request-ID"},
	eventHeader: "Sentry-Hook-Resource",
	eventParts:  []string{"{{action}}"},
	subjects: map[string]subject{
		"issue": {
			title: "{{data.issue.title}}",
			body:  "Raised in {{data.issue.culprit}}.\n\n{{data.issue.web_url | data.issue.permalink}}",
			key:   "issue {{data.issue.id}}",
			over:  map[string][]string{"action": {"resolved", "archived", "ignored"}},
		},
		"event_alert": {
			title: "{{data.event.title}}",
			body:  "Raised in {{data.event.culprit}}.\nThe rule is {{data.triggered_rule}}.\n\n{{data.event.web_url}}",
			key:   "issue {{data.event.issue_id}}",
		},
		"metric_alert": {
			title: "{{data.description_title}}",
			body:  "{{data.description_text}}\n\n{{data.web_url}}",
			key:   "metric {{data.metric_alert.id}}",
			over:  map[string][]string{"action": {"resolved"}},
		},
	},
}

var alertmanager = Source{
	Name: "alertmanager", Label: "Alertmanager",
	Setup: []string{
		"Add a receiver with a webhook_configs entry whose url is the URL.",
		"Under its http_config, give the secret as authorization.credentials, or as the password of basic_auth.",
		"Leave send_resolved on, and route alerts to the receiver. Each group makes one row.",
	},
	Defaults:   []string{"alert.firing"},
	proofs:     []proof{bearerToken, basicPassword},
	eventParts: []string{"alert", "{{status}}"},
	subjects: map[string]subject{"alert": {
		title: "{{commonAnnotations.summary | commonLabels.alertname | alerts.0.annotations.summary | alerts.0.labels.alertname}}",
		body: "{{commonAnnotations.description | alerts.*.annotations.description | alerts.*.annotations.summary}}\n\n" +
			"- Alert: {{commonLabels.alertname | alerts.*.labels.alertname}}\n- Severity: {{commonLabels.severity}}\n" +
			"- Instances: {{alerts.*.labels.instance}}\n- Since: {{alerts.0.startsAt}}\n- Labels: {{commonLabels}}\n" +
			"- Runbook: {{commonAnnotations.runbook_url}}\n- Source: {{alerts.0.generatorURL}}",
		key:    "{{groupKey | alerts.0.fingerprint}}",
		over:   map[string][]string{"status": {"resolved"}},
		narrow: stillFiring,
	}},
}

// stillFiring drops the resolved alerts that Alertmanager lists in a group that fires on.
func stillFiring(p Payload) Payload {
	if firing := p.root.Get(`alerts.#(status=="firing")#`); firing.Get("0").Exists() {
		p.root = gjson.Parse(`{"alerts":` + firing.Raw + "," + p.root.Raw[1:]) // of repeated names, gjson reads the first
	}
	return p
}
