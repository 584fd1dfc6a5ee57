package migrate

import "fmt"

func (m *migration) report(p *plan) error {
	m.list("The spec and settings differ from what runs. Nothing rolls out until you ask, and then:", p.pending)
	m.list("Note:", p.notes)
	m.cmd.PrintErrln("Commit these fields to the instance's manifest:")
	return m.output.Print(m.cmd.OutOrStdout(), map[string]keptSpec{"spec": keptOf(&p.mz.Spec)})
}

func (m *migration) list(title string, lines []string) {
	if len(lines) > 0 {
		m.cmd.PrintErrln(title)
	}
	for _, line := range lines {
		m.cmd.PrintErrln("  -", line)
	}
}

func (p *plan) refuse(format string, args ...any) {
	p.refusals = append(p.refusals, fmt.Sprintf(format, args...))
}

func (p *plan) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}
