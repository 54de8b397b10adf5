package queue

import (
	"context"
	"fmt"

	"github.com/intray/intray/auth"
	"github.com/intray/intray/db/queuedb"
	"github.com/intray/intray/server/access"
	"github.com/intray/intray/server/api"
)

// logBytes ends a run of log lines once it holds this much text.
const logBytes = 1 << 20

// WriteLog stores a run of log lines, outside the ledger. It also takes those
// of a session that has ended, since a worker's spool may be late.
func (s *Service) WriteLog(ctx context.Context, who auth.Principal, id string, in api.Log) error {
	if err := access.Check(who, access.Work); err != nil {
		return err
	}
	session := parseSession(id)
	if _, err := session.state(ctx, s.Pool, who); err != nil {
		return err
	}
	lines := make([]string, len(in.Lines))
	for i, line := range in.Lines {
		lines[i] = api.Clip(line, api.MaxLogLine)
	}
	err := queuedb.New(s.Pool).LogAppend(ctx, queuedb.LogAppendParams{
		WorkspaceID: who.WorkspaceID, ItemID: session.task, Epoch: session.epoch, First: in.Offset, Lines: lines,
	})
	if err != nil {
		return fmt.Errorf("store log lines: %w", err)
	}
	s.Announce(who.WorkspaceID, session.task)
	return nil
}

// Log gives a run of a session's log: up to 1,000 lines and about 1 MiB.
func (s *Service) Log(ctx context.Context, who auth.Principal, id string, q api.LogQuery) (api.Log, error) {
	if err := access.Check(who, access.Read); err != nil {
		return api.Log{}, err
	}
	session := parseSession(id)
	found, err := session.find(ctx, s.Pool, who.WorkspaceID)
	if err != nil {
		return api.Log{}, err
	}
	rows, err := s.readLog(ctx, q.Tail, queuedb.LogReadParams{
		WorkspaceID: who.WorkspaceID, ItemID: session.task, Epoch: session.epoch, First: q.Offset, Budget: logBytes,
	})
	if err != nil {
		return api.Log{}, fmt.Errorf("read a log: %w", err)
	}
	log := api.Log{Offset: q.Offset, Lines: []string{}, Expired: found.LogExpired}
	for i, row := range rows {
		if i == 0 {
			log.Offset = row.N
		}
		if row.N != log.Offset+i {
			break // a run has no gaps, so that Offset and the count give the next line's number
		}
		log.Lines = append(log.Lines, row.Line)
	}
	return log, nil
}

func (s *Service) readLog(ctx context.Context, tail bool, params queuedb.LogReadParams) ([]queuedb.LogReadRow, error) {
	if !tail {
		return queuedb.New(s.Pool).LogRead(ctx, params)
	}
	last, err := queuedb.New(s.Pool).LogTail(ctx, queuedb.LogTailParams(params))
	rows := make([]queuedb.LogReadRow, len(last))
	for i, row := range last {
		rows[i] = queuedb.LogReadRow(row)
	}
	return rows, err
}
