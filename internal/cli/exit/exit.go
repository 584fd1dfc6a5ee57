// Package exit holds the plugin's exit statuses, which are the same for every verb.
package exit

import "strconv"

// A Status is an error that ends the plugin without a further word, because the verb has said why.
type Status int

const (
	// Refused means that the answer is no: input is refused, a rollout failed, or a check found a fault.
	Refused Status = 1
	// Trouble means that there is no answer: a wrong flag, a missing file, or no cluster.
	// Every error but a Status or a RefusedError ends the plugin with it.
	Trouble Status = 2
	// Waiting means that nothing is wrong, and that the next step is the user's.
	Waiting Status = 3
)

func (s Status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// A RefusedError is input that is refused, and why. The plugin prints it and ends with Refused.
type RefusedError struct{ error }

// Refusal marks an error as the input's fault.
func Refusal(why error) error { return RefusedError{why} }
