package api

import "runtime/debug"

// Release is the version at the head of the changelog.
const Release = "0.1.0"

// A worker sends the Protocol that it speaks in ProtocolHeader, and a server
// accepts those from OldestProtocol to its own. Raise Protocol when a worker
// starts to send or to need something that an older server doesn't know. The
// server must then go on serving the one before, and the worker must still read
// that one's spool.
const (
	Protocol       = 1
	OldestProtocol = max(Protocol-1, 1)
	ProtocolHeader = "Intray-Protocol"
)

// Version gives the Release and, if the build recorded it, the commit: 0.1.0+1a2b3c4.
func Version() string {
	var commit, edited string
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range build.Settings {
			switch {
			case setting.Key == "vcs.revision":
				commit = "+" + setting.Value[:min(len(setting.Value), 7)]
			case setting.Key == "vcs.modified" && setting.Value == "true":
				edited = ".edited"
			}
		}
	}
	return Release + commit + edited
}
