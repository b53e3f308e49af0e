package api

// Processes has every process that is served or has instances, in the order of their names.
type Processes struct {
	Processes []Process `json:"processes"`
}

// Process is a process in all its versions.
type Process struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Version is the one that new instances start on. A Removed process has none.
	Version string `json:"version,omitempty"`
	// OwnVersion is that of this node's file, if new instances get another node's.
	OwnVersion string `json:"ownVersion,omitempty"`
	Removed    bool   `json:"removed,omitempty"`
	// StartsByMessage is false if instances are started directly.
	StartsByMessage bool `json:"startsByMessage"`
	// Versions has the current one first, then those that have instances.
	Versions []Version `json:"versions"`
	// Operations has those of the current version, and of old ones that have live instances.
	Operations []Operation `json:"operations"`
	// Counts has the number of instances in each status.
	Counts map[string]int `json:"counts"`
}

// Version is one version of a process.
type Version struct {
	Version string         `json:"version"`
	Current bool           `json:"current"`
	Counts  map[string]int `json:"counts"`
}

// Operation is a kind of message that a process receives.
type Operation struct {
	Name string `json:"name"`
	// Request is true if the sender gets a reply, and Starts if the message can start an instance.
	Request bool `json:"request"`
	Starts  bool `json:"starts"`
}
