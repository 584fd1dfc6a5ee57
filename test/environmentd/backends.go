package environmentd

import (
	"net/url"
	"sync"
)

// Location is where a catalog is stored.
type Location struct {
	MetadataURL string
	BlobURL     string
	// EnvironmentID is the UUID alone.
	EnvironmentID string
}

// Backends holds the catalogs that running processes share. The zero value is empty.
type Backends struct {
	// mu guards the catalogs and every Process that uses one.
	mu       sync.Mutex
	catalogs map[Location]*Catalog
	changed  chan struct{}
}

// Catalogs returns a copy of every catalog that exists.
func (b *Backends) Catalogs() map[Location]*Catalog {
	b.mu.Lock()
	defer b.mu.Unlock()
	copies := map[Location]*Catalog{}
	for at, c := range b.catalogs {
		if c.Exists() {
			copies[at] = new(*c)
		}
	}
	return copies
}

func (b *Backends) catalog(at Location) *Catalog {
	at.MetadataURL, at.BlobURL = place(at.MetadataURL), place(at.BlobURL)
	if b.catalogs == nil {
		b.catalogs = map[Location]*Catalog{}
	}
	if b.catalogs[at] == nil {
		b.catalogs[at] = &Catalog{}
	}
	return b.catalogs[at]
}

// place drops what does not decide where data is: credentials and connection options.
func place(backend string) string {
	u, err := url.Parse(backend)
	if err != nil {
		return backend
	}
	return u.Host + u.Path + " " + u.Query().Get("endpoint")
}

// nextChange returns a channel that is closed when any process next does something.
func (b *Backends) nextChange() <-chan struct{} {
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	return b.changed
}

func (b *Backends) announceChange() {
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}
