package api

// Report says what a command did to the instances that a filter selects.
type Report struct {
	// Done has the ids of those that took it or, in a dry run, that would be given it.
	Done    []string  `json:"done"`
	Refused []Refusal `json:"refused"`
	// Next is the after with which to go on, if a limit has cut the work short.
	Next string `json:"next,omitempty"`
}

// Refusal is why an instance did not take a command.
type Refusal struct {
	Instance string `json:"instance"`
	Error
}
