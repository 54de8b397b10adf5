package ledger

// Waiting counts the commands that wait behind a workspace's running batch, or gives -1 if none is running.
func (l *Ledger) Waiting(workspaceID string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if jobs, draining := l.waiting[workspaceID]; draining {
		return len(jobs)
	}
	return -1
}
