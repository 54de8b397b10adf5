package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/intray/intray/server/api"
)

// Every write holds a mark of its own, by which the checker finds it in the ledger.
var markPattern = regexp.MustCompile(`mark[A-Z2-7]{26}`)

func newMark() string { return "mark" + rand.Text() }

// fact is something that a client saw.
type fact string

const (
	acknowledged fact = "acknowledged" // the write with this mark
	undone       fact = "undone"       // the answer with this mark was taken back
	read         fact = "read"         // an agent had these answers' marks in its brief
	found        fact = "found"        // an agent had these sessions' files in its checkout
	printed      fact = "printed"      // an agent gave this mark as its result
)

// entry is one line of the journal.
type entry struct {
	Fact    fact     `json:"fact"`
	Item    string   `json:"item,omitempty"`
	Session string   `json:"session,omitempty"`
	Mark    string   `json:"mark,omitempty"`
	Offer   string   `json:"offer,omitempty"` // that an answer spent
	Names   []string `json:"names,omitempty"`
}

// journal is the file in which people and agents note what they saw, apart from Intray.
type journal string

func journalIn(dir string) journal { return journal(filepath.Join(dir, "journal")) }

// note appends in one write, so that the lines of many processes don't mix. The line break comes
// first, so that a line which a kill has torn spoils no other.
func (j journal) note(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(string(j), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append([]byte("\n"), line...))
	return errors.Join(err, file.Close())
}

func (j journal) entries() (entries []entry, err error) {
	data, err := os.ReadFile(string(j))
	for line := range bytes.Lines(data) {
		if e := (entry{}); json.Unmarshal(line, &e) == nil {
			entries = append(entries, e)
		}
	}
	return entries, err
}

// insist repeats a call under one key until it is answered or refused. It is impatient
// at first, so that a stalled request is still on its way when its repeat lands.
func insist[Reply any](ctx context.Context, client *api.Client, call func(context.Context, *api.Client) (Reply, error)) (Reply, error) {
	client = client.Once(rand.Text())
	for patience := time.Second; ; patience = min(patience+time.Second, time.Minute) {
		try, cancel := context.WithTimeout(ctx, patience)
		reply, err := call(try, client)
		cancel()
		if err == nil || api.Final(err) {
			return reply, err
		}
		if !sleep(ctx, pollEvery) {
			return reply, context.Cause(ctx)
		}
	}
}
