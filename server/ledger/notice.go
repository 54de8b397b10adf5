package ledger

import "fmt"

// Channel is where each batch's Notice is sent with NOTIFY.
const Channel = "intray_changes"

// Notice tells other replicas that a workspace has moved on.
type Notice struct {
	Replica     string
	WorkspaceID string
	Seq         int64
}

func (n Notice) String() string { return fmt.Sprintf("%s %s %d", n.Replica, n.WorkspaceID, n.Seq) }

// ParseNotice reads what Notice.String wrote.
func ParseNotice(payload string) (n Notice, err error) {
	_, err = fmt.Sscan(payload, &n.Replica, &n.WorkspaceID, &n.Seq)
	return n, err
}
