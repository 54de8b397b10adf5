package api

// Settings is how a workspace's inbox behaves.
type Settings struct {
	EscalateMinutes int      `json:"escalate_minutes" doc:"An ask that is unanswered for this long goes to the whole team; 0 for never."`
	AdviceOff       []string `json:"advice_off" nullable:"false" doc:"The rules on which agents get no advice."`
	Guide           string   `json:"guide" doc:"How to work, which opens every brief."`
}

// SettingsPatch changes the settings that it sets.
type SettingsPatch struct {
	EscalateMinutes *int      `json:"escalate_minutes,omitempty" minimum:"0" maximum:"525600"`
	AdviceOff       *[]string `json:"advice_off,omitempty"`
	Guide           *string   `json:"guide,omitempty" doc:"Empty restores Intray's own wording."`
}

// AdviceRules lists the rules that a workspace can switch off.
func AdviceRules() []string {
	return []string{"opening", "dash", "list", "recommended", "stale", "similar"}
}
