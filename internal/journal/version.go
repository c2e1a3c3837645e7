package journal

// Version is equal at two moments only if nothing was stored in between.
type Version struct{ Others, Own int64 }

// Version is cheap enough to poll.
func (j *Journal) Version() (v Version, err error) {
	// The first counts the commits of other connections, and there is only one of our own.
	err = j.db.QueryRow(`SELECT data_version, total_changes() FROM pragma_data_version`).Scan(&v.Others, &v.Own)
	return v, wrap(err)
}
