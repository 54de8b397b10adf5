package main

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
)

// script is what a task's agent does, beside leaving a note and a file.
type script string

const (
	finishes  script = "finishes"
	failsOnce script = "fails"
	asks      script = "asks"
	lingers   script = "lingers"
	spawns    script = "spawns"
)

// manner is how people answer a task's question.
type manner int

const (
	picking manner = iota
	racing         // everybody picks at once
	holding
	undoing // an answer is held and taken back, and another follows
	manners
)

// task is the plan for one task.
type task struct {
	number  int
	script  script
	manner  manner
	project string
	hooked  bool // a webhook proposes it
	nudged  bool // a person replies while it is queued or running
}

// planTasks takes scripts and manners in turn, so that even a short run has them all.
func planTasks(dice *rand.Rand, count int) []task {
	scripts := []script{asks, finishes, failsOnce, asks, lingers, spawns, finishes}
	tasks, questions := make([]task, count), 0
	for i, turn := range dice.Perm(count) {
		t := task{number: i + 1, script: scripts[turn%len(scripts)], project: plainProject, hooked: turn%6 == 0, nudged: dice.IntN(4) == 0}
		if t.script == asks {
			t.manner = manner(questions) % manners
			questions++
		}
		if dice.IntN(4) == 0 {
			t.project = gitProject
		}
		tasks[i] = t
	}
	return tasks
}

// title tells the agent its script. A question's title holds its task's.
func (t task) title() string { return fmt.Sprintf("Chaos task %d %s", t.number, t.script) }

var titlePattern = regexp.MustCompile(`Chaos task (\d+) (\w+)`)

// taskIn reads the first title in a text. Its number is 0 if there is none.
func taskIn(text string) (t task) {
	if match := titlePattern.FindStringSubmatch(text); match != nil {
		t.number, _ = strconv.Atoi(match[1]) // it is digits
		t.script = script(match[2])
	}
	return t
}
