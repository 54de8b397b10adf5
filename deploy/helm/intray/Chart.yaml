apiVersion: v2
name: intray
description: A team's inbox for its coding agents
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
