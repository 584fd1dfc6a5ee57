// Package manifest reads manifests and Helm values from files as people keep them.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/function-materialize/function-materialize/api"
	"github.com/function-materialize/function-materialize/internal/cli/exit"
)

// maxFile is far above any fleet's manifests, and keeps a wrong path from filling memory.
const maxFile = 32 << 20

// kindsOfGroup are ours and the operator's. Any other is a slip, which must not pass for a removal.
var kindsOfGroup = []string{api.Kind, "Balancer", "Console", "VpcEndpoint"}

// A Document is a Kubernetes object, and the file that it came from.
type Document struct {
	*unstructured.Unstructured

	File string
}

// ID returns the object's namespace and name.
func (d Document) ID() string { return d.GetNamespace() + "/" + d.GetName() }

// A Set is what some files hold.
type Set struct {
	// Instances are the Materializes, and Others every other object, in the order read.
	Instances, Others []Document
	// Values are the documents of values files, in the order read.
	Values []Values

	compositions []Document
	byID         map[string]Document
	// listsInstances means that an instance which the set lacks is removed, although the set has settings.
	listsInstances bool
}

func (s *Set) addInstance(d Document) error {
	earlier, repeated := s.byID[d.ID()]
	switch {
	case !repeated:
		s.byID[d.ID()], s.Instances = d, append(s.Instances, d)
	case !reflect.DeepEqual(earlier.Object, d.Object):
		return fmt.Errorf("%s %s is also in %s, with other contents", api.Kind, d.ID(), earlier.File)
	}
	return nil
}

// A Reader reads the files that a user names.
type Reader struct {
	// Stdin is the file "-".
	Stdin io.Reader
	// Namespace is that of objects which name none.
	Namespace string
	// Recursive descends into a folder's folders.
	Recursive bool
	// Note is told of what the user may not expect.
	Note func(string)

	stdinUsed bool
}

// Read reads files and folders. A document with neither apiVersion nor kind holds values.
func (r *Reader) Read(paths ...string) (Set, error) {
	set := Set{byID: map[string]Document{}}
	for _, path := range paths {
		files, err := r.expand(path)
		if err != nil {
			return Set{}, err
		}
		set.listsInstances = set.listsInstances || !slices.Contains(files, path)
		for _, file := range files {
			values := len(set.Values)
			if err := r.readFile(file, &set); err != nil {
				return Set{}, err
			}
			if file != path && len(set.Values) > values {
				r.Note(file + " has no kind, and is read as a values file.")
			}
		}
	}
	return set, nil
}

// ReadValues reads files that must hold only values. An empty one sets nothing.
func (r *Reader) ReadValues(paths ...string) ([]Values, error) {
	var all []Values
	for _, path := range paths {
		set, err := r.Read(path)
		if err != nil {
			return nil, err
		}
		if objects := slices.Concat(set.Instances, set.Others); len(objects) > 0 {
			return nil, exit.Refusal(fmt.Errorf("%s holds a %s, not Helm values; give it with -f", objects[0].File, objects[0].GetKind()))
		}
		all = append(append(all, Values{}), set.Values...)
	}
	return all, nil
}

// expand returns a folder's YAML and JSON files, or else the path itself.
func (r *Reader) expand(path string) ([]string, error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // Reading it says what is wrong.
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case entry.IsDir() && name != "." && !r.Recursive:
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	return files, err
}

func (r *Reader) readFile(file string, set *Set) error {
	source := r.Stdin
	switch {
	case file != "-":
		f, err := os.Open(file)
		if err != nil {
			return err
		}
		defer f.Close()
		source = f
	case r.stdinUsed:
		return errors.New("standard input can be given only once")
	default:
		file, r.stdinUsed = "standard input", true
	}
	text, err := io.ReadAll(io.LimitReader(source, maxFile+1))
	if err != nil {
		return err
	}
	if err := r.add(set, file, text); err != nil {
		return exit.Refusal(fmt.Errorf("%s: %w", file, err))
	}
	return nil
}

func (r *Reader) add(set *Set, file string, text []byte) error {
	if len(text) > maxFile {
		return fmt.Errorf("it is larger than the limit of %d MiB", maxFile>>20)
	}
	documents, err := decode(text)
	if err != nil {
		return err
	}
	if len(documents) == 0 && file != os.DevNull {
		r.Note(file + " is empty.")
	}
	for i, fields := range documents {
		d := Document{&unstructured.Unstructured{Object: fields}, file}
		switch {
		case isValues(d):
			set.Values = append(set.Values, fields)
			continue
		case d.GetKind() == "" || d.GetAPIVersion() == "":
			return fmt.Errorf("document %d needs both apiVersion and kind", i+1)
		case d.GroupVersionKind().Group == api.Group && !slices.Contains(kindsOfGroup, d.GetKind()):
			return fmt.Errorf("document %d has the kind %q, which %s does not have; write %s", i+1, d.GetKind(), api.Group, api.Kind)
		}
		if namespace, _, err := unstructured.NestedFieldNoCopy(fields, "metadata", "namespace"); err == nil && (namespace == nil || namespace == "") {
			d.SetNamespace(cmp.Or(r.Namespace, "default"))
		}
		if d.GetKind() == api.Kind {
			if err := set.addInstance(d); err != nil {
				return err
			}
			continue
		}
		if isComposition(d) {
			set.compositions = append(set.compositions, d)
		}
		if err := foldStringData(d); err != nil {
			return err
		}
		set.Others = append(set.Others, d)
	}
	return nil
}
