package fn

import (
	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/fn/wire"
	"github.com/function-materialize/function-materialize/input"
)

// A fleet shares a few Compositions, and each one's Input is parsed once.
const cachedSettings = 32

type parsedSettings struct {
	settings *input.Settings
	warnings []string
	err      error
}

// readSettings returns the step's Input, or the defaults when that is refused.
func (p *pass) readSettings() *input.Settings {
	text, err := wire.Object{Struct: p.req.GetInput()}.JSON()
	p.check(err)
	parsed := p.parseSettings(string(text))
	p.advice = append(p.advice, parsed.warnings...)
	if parsed.err != nil {
		p.freeze(api.ReasonInvalidSettings, "The Composition's settings are refused: %v", parsed.err)
		return p.parseSettings("{}").settings
	}
	return parsed.settings
}

func (f *Function) parseSettings(text string) parsedSettings {
	cached, _ := f.settings.Get(text)
	parsed, ok := cached.(parsedSettings)
	if !ok {
		parsed.settings, parsed.warnings, parsed.err = input.Parse([]byte(text))
		f.settings.Add(text, parsed)
	}
	return parsed
}
