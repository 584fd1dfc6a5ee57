package setup

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/util/cert"
	"pgregory.net/rapid"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/test/postgres"
)

// A database is a real server with a table in which statements leave a trace.
type database struct {
	*postgres.Server

	dir string
}

func reset(t *testing.T, pg *postgres.Server) database {
	t.Helper()
	pg.Query(t, `DROP SCHEMA IF EXISTS function_materialize, other, public CASCADE; CREATE SCHEMA public; CREATE SCHEMA other;
		CREATE TABLE trace (n serial, v text); CREATE TABLE other.trace (v text)`)
	return database{pg, t.TempDir()}
}

// write stores a file, with "!x" short for a statement that traces x.
func (d database) write(t *testing.T, name string, statements ...string) {
	t.Helper()
	var text strings.Builder
	for _, s := range statements {
		if v, ok := strings.CutPrefix(s, "!"); ok {
			s = "INSERT INTO trace (v) VALUES ('" + v + "')"
		}
		text.WriteString(s + ";\n")
	}
	writeFile(t, filepath.Join(d.dir, name), text.String())
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path+".new", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
}

func (d database) job(names ...string) *runner {
	r := &runner{
		server: Server{Host: d.Address.IP.String(), Port: uint16(d.Address.Port)},
		report: func(context.Context, api.SetupReport) error { return nil },
		log:    slog.New(slog.DiscardHandler),
		tick:   time.Second,
	}
	for _, name := range names {
		r.scripts = append(r.scripts, script{name: name, path: filepath.Join(d.dir, name)})
	}
	return r
}

func (d database) wantTrace(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(d.Query(t, "SELECT v FROM trace ORDER BY n"), " "); got != want {
		t.Errorf("statements ran as %q, want %q", got, want)
	}
}

// firstReport runs a Job until it has something to say.
func firstReport(t *testing.T, r *runner) (report api.SetupReport) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r.report = func(_ context.Context, got api.SetupReport) error {
		report = got
		stop()
		return nil
	}
	if err := r.run(ctx); (err == nil) != (report.Reason == "") {
		t.Fatalf("the Job ended with %v after reporting %+v", err, report)
	}
	return report
}

func TestScripts(t *testing.T) {
	const fail, resumes = "SELECT 1/0", ": division by zero (SQLSTATE 22012); it resumes there once fixed"
	// Each edit of the script is followed by a new Job.
	type edit struct {
		script []string
		want   string
	}
	cases := map[string]struct {
		reason string
		edits  []edit
		trace  string
	}{
		"Once": {
			reason: "A finished script never runs again, even when it is changed or broken.",
			edits:  []edit{{script: []string{"!a", "!b"}}, {script: []string{"!a", "!b", "!c"}}, {script: []string{"'"}}},
			trace:  "a b",
		},
		"Resumes": {
			reason: "What succeeded is not repeated, and a fix may add statements.",
			edits: []edit{
				{[]string{"!a", "\n" + fail, "!d"}, "statement 2 (line 3)" + resumes},
				{[]string{"!a", fail, "!d"}, "statement 2 (line 2)" + resumes},
				{script: []string{"-- Fixed.\ninsert into trace(v) values('a')", "!b", "!c", "!d"}},
			},
			trace: "a b c d",
		},
		"ChangedPast": {
			reason: "Counting on in a script whose start has changed would skip or repeat statements.",
			edits: []edit{
				{[]string{"SELECT 1", "!a", fail}, "statement 3 (line 3)" + resumes},
				{[]string{"!a", "!b", "!c"}, "its first 2 statements have run, and have been changed since; put them back, or rename the script to run it from its start"},
				{[]string{"!b"}, "its first 2 statements have run, and have been changed since; put them back, or rename the script to run it from its start"},
				{script: []string{"SELECT 1", "!a", "!b"}},
			},
			trace: "a b",
		},
		"Session": {
			reason: "A resumed script has the settings that it had, and not those that it rolled back.",
			edits: []edit{
				{[]string{"SET application_name = kept", "BEGIN", "SET application_name = undone", "ROLLBACK", fail}, "statement 5 (line 5)" + resumes},
				{script: []string{"SET application_name = kept", "BEGIN", "SET application_name = undone", "ROLLBACK", "INSERT INTO trace (v) SELECT current_setting('application_name')"}},
			},
			trace: "kept",
		},
		"Transaction": {
			reason: "A transaction that failed or was left open starts again.",
			edits: []edit{
				{[]string{"!a", "BEGIN", "!b", fail, "COMMIT"}, "statement 4 (line 4)" + resumes},
				{[]string{"!a", "BEGIN", "!b"}, "statement 2 begins a transaction that is never committed; add COMMIT"},
				{script: []string{"!a", "BEGIN", "!b", "!c", "COMMIT"}},
			},
			trace: "a b c",
		},
		"Unsplittable": {
			reason: "Nothing runs of a script with an open quote.",
			edits:  []edit{{[]string{"!a", "SELECT 'hunter2"}, "statement 2 (line 2): a string is never closed"}},
		},
	}
	pg := postgres.Start(t, postgres.Options{})
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			d := reset(t, pg)
			for i, e := range tc.edits {
				d.write(t, "s", e.script...)
				want := api.SetupReport{Completed: []string{"s"}}
				if e.want != "" {
					want = api.SetupReport{Reason: api.ReasonSetupFailed, Message: `setup script "s": ` + e.want}
				}
				if diff := cmp.Diff(want, firstReport(t, d.job("s"))); diff != "" {
					t.Errorf("%s\nedit %d: -want +got:\n%s", tc.reason, i, diff)
				}
			}
			d.wantTrace(t, tc.trace)
		})
	}
}

func TestOneJobSeesItsScriptsThrough(t *testing.T) {
	d := reset(t, postgres.Start(t, postgres.Options{}))
	longest := strings.Repeat("x", api.MaxScriptName)
	d.write(t, longest, "!a", "SET search_path = other")
	d.write(t, "third", "!c")
	job := d.job(longest, "second", "third")
	var log bytes.Buffer
	job.log, job.tick = slog.New(slog.NewTextHandler(&log, nil)), 100*time.Millisecond

	var got []api.SetupReport
	fixes := [][]string{{"SELECT 'hunter2'::int"}, {"!b"}, {"!never"}}
	job.report = func(_ context.Context, r api.SetupReport) error {
		d.write(t, "second", fixes[len(got)]...)
		got = append(got, r)
		return nil
	}
	if err := job.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	want := []api.SetupReport{
		{Completed: []string{longest}, Reason: api.ReasonSetupFailed, Message: `setup script "second": its ConfigMap or Secret, or the key in it, does not exist; create it`},
		{Completed: []string{longest}, Reason: api.ReasonSetupFailed, Message: `setup script "second": statement 1 (line 1): invalid input syntax for type integer: [hidden] (SQLSTATE 22P02); it resumes there once fixed`},
		{Completed: []string{longest, "second", "third"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	d.wantTrace(t, "a b c")
	if strings.Contains(log.String(), "hunter2") {
		t.Errorf("the log holds a secret:\n%s", &log)
	}
}

func TestJobsAtOnce(t *testing.T) {
	pg := postgres.Start(t, postgres.Options{})
	race := func(t *testing.T, d database, jobs int, tick time.Duration, scripts ...string) {
		t.Helper()
		var running sync.WaitGroup
		for range jobs {
			job := d.job(scripts...)
			job.tick = tick
			running.Go(func() {
				if err := job.run(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		running.Wait()
	}

	t.Run("EachStatementRunsOnce", func(t *testing.T) {
		d := reset(t, pg)
		var scripts, want []string
		for i := range 12 {
			name := fmt.Sprint("s", i)
			d.write(t, name, "!"+name+"a", "!"+name+"b")
			scripts, want = append(scripts, name), append(want, name+"a", name+"b")
		}
		race(t, d, 6, 200*time.Millisecond, scripts...)
		d.wantTrace(t, strings.Join(want, " "))
	})
	t.Run("SlowStatementKeepsItsLease", func(t *testing.T) {
		d := reset(t, pg)
		d.write(t, "s", "INSERT INTO trace (v) SELECT 'slow' FROM pg_sleep(4)")
		race(t, d, 2, 50*time.Millisecond, "s")
		d.wantTrace(t, "slow")
	})
	t.Run("DeadJobsAreSucceeded", func(t *testing.T) {
		d := reset(t, pg)
		d.write(t, "s", "!a", "!b")
		statements, _ := d.job("s").scripts[0].read()
		d.Query(t, "CREATE SCHEMA "+ledgerSchema)
		for ran := range 2 {
			d.Query(t, "CREATE VIEW "+view(mark{script: "s", ran: ran, shape: shapes(statements)[ran], lease: "DEAD"})+" AS SELECT 1")
		}
		race(t, d, 2, 30*time.Millisecond, "s")
		d.wantTrace(t, "b")
	})
	t.Run("LateFirstMarkGivesWay", func(t *testing.T) {
		d := reset(t, pg)
		d.write(t, "s", "!a")
		firstReport(t, d.job("s"))
		conn, err := d.job().server.connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close(t.Context())
		// This Job looked before the other began.
		if held, err := (ledger{conn: conn}).take(t.Context(), "s", mark{}); err != nil || held != (mark{}) {
			t.Errorf("took %v, %v", held, err)
		}
		if diff := cmp.Diff([]string{"s:done"}, d.Query(t, "SELECT viewname FROM pg_views WHERE schemaname = 'function_materialize'")); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	})
	t.Run("StoppedJobRecordsItsStatement", func(t *testing.T) {
		d := reset(t, pg)
		d.write(t, "s", "INSERT INTO trace (v) SELECT 'slow' FROM pg_sleep(1)", "!b")
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { _ = d.job("s").run(ctx) })
		for len(d.Query(t, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' UNION SELECT 1 FROM trace")) == 0 {
			time.Sleep(10 * time.Millisecond)
		}
		stop()
		running.Wait()
		firstReport(t, d.job("s"))
		d.wantTrace(t, "slow b")
	})
}

func TestLogin(t *testing.T) {
	issue := func(host string) (certificate, key []byte) {
		certificate, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		return certificate, key
	}
	certificate, key := issue("127.0.0.1")
	stranger, _ := issue("127.0.0.1")
	const password = `a 'b\ c`
	secure := postgres.Start(t, postgres.Options{Password: password, Certificate: certificate, Key: key})
	plain := postgres.Start(t, postgres.Options{Password: password})

	cases := map[string]struct {
		reason   string
		server   *postgres.Server
		host     string
		trusted  []byte
		password string
		want     api.Reason
	}{
		"Verified":      {reason: "A password is any text.", server: secure, host: "127.0.0.1", trusted: certificate, password: password},
		"WrongPassword": {reason: "A refused login is named.", server: secure, host: "127.0.0.1", trusted: certificate, password: "old", want: api.ReasonLoginRefused},
		"Stranger":      {reason: "Only the instance's certificate is trusted.", server: secure, host: "127.0.0.1", trusted: stranger, password: password, want: api.ReasonCertificateUntrusted},
		"OtherName":     {reason: "The name is verified too.", server: secure, host: "localhost", trusted: certificate, password: password, want: api.ReasonCertificateUntrusted},
		"NoFallback":    {reason: "A server without TLS gets no password.", server: plain, host: "127.0.0.1", trusted: certificate, password: password, want: api.ReasonUnreachable},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			d := reset(t, tc.server)
			d.write(t, "s", "!a")
			job := d.job("s")
			job.server.Host, job.server.TrustDir, job.server.PasswordFile = tc.host, d.dir, filepath.Join(d.dir, "password")
			writeFile(t, filepath.Join(d.dir, "tls.crt"), string(tc.trusted))
			writeFile(t, job.server.PasswordFile, tc.password)
			if got := firstReport(t, job); got.Reason != tc.want {
				t.Errorf("%s\nwant reason %q, got %+v", tc.reason, tc.want, got)
			}
		})
	}

	t.Run("Rotated", func(t *testing.T) {
		d := reset(t, plain)
		d.write(t, "s", "!a")
		job := d.job("s")
		job.tick, job.server.PasswordFile = 50*time.Millisecond, filepath.Join(d.dir, "password")
		writeFile(t, job.server.PasswordFile, "old")
		job.report = func(context.Context, api.SetupReport) error {
			writeFile(t, job.server.PasswordFile, password)
			return nil
		}
		if err := job.run(t.Context()); err != nil {
			t.Fatal(err)
		}
		d.wantTrace(t, "a")
	})
}

func TestTheServerReadsStatementsAsTheyAreCut(t *testing.T) {
	pg := postgres.Start(t, postgres.Options{})
	conn, err := reset(t, pg).job().server.connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	rapid.Check(t, func(t *rapid.T) {
		script, _, want, _ := selects(t)
		statements, _ := split(script)
		got := make([]string, len(statements))
		for i, s := range statements {
			result := conn.ExecParams(t.Context(), s.text, nil, nil, nil, nil).Read()
			if result.Err != nil {
				t.Fatalf("%q: %v", s.text, result.Err)
			}
			got[i] = string(result.Rows[0][0])
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("-want +got:\n%s", diff)
		}
	})
}
