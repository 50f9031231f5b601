package hover

import "fmt"

var predictions = [...]string{
	"it counts as not caught here",
	"it is caught",
	"it rejects a promise",
}

// Handler explains a row of a function's table of exception handlers.
func Handler(isFinally bool, prediction int) (markdown string) {
	title, does := "**`catch`**", "An exception in the range goes to this label. V8 also writes one around the body of an `async` function, and where it closes an iterator."
	if isFinally {
		title, does = "**`finally`**", "An exception in the range goes to this label, and is thrown again after the block. V8 also writes one to close the iterator of a `for…of` or an array pattern."
	}
	outcome := "V8's own code handles it, as for `await`"
	if uint(prediction) < uint(len(predictions)) {
		outcome = predictions[prediction]
	}
	return paragraphs(title, does, fmt.Sprintf("The prediction tells a debugger, for \"pause on uncaught exceptions\", what will become of an exception. "+
		"It does not change how the code runs. Here it is %d: %s.", prediction, outcome))
}
