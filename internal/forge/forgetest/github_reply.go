package forgetest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
)

type object = map[string]any

func send(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v)
}

// sendRead answers a read. As on GitHub, the ETag is of the body and not of the links.
func sendRead(w http.ResponseWriter, r *http.Request, v any) {
	body, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(body))
	w.Header().Set("ETag", etag)
	w.Header().Set("Cache-Control", "private, max-age=60")
	if r.Header.Get("If-None-Match") == etag {
		w.Header().Del("Link")
		w.WriteHeader(http.StatusNotModified)
		return
	}
	send(w, http.StatusOK, json.RawMessage(body))
}

// page returns the part of items that r asks for, and links to the next.
func page(w http.ResponseWriter, r *http.Request, items []object) []object {
	query := r.URL.Query()
	positive := func(name string, otherwise int) int {
		if n, err := strconv.Atoi(query.Get(name)); err == nil && n > 0 {
			return n
		}
		return otherwise
	}
	size, number := min(positive("per_page", 30), 100), positive("page", 1)
	start, end := min((number-1)*size, len(items)), min(number*size, len(items))
	if end < len(items) {
		query.Set("page", strconv.Itoa(number+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	return append([]object{}, items[start:end]...)
}

const documentation = "https://docs.github.com/rest"

func fail(w http.ResponseWriter, status int, message string) {
	send(w, status, object{"message": message, "documentation_url": documentation})
}

func notFound(w http.ResponseWriter) { fail(w, http.StatusNotFound, "Not Found") }

// invalid refuses a request for one detail: a field or a message.
func invalid(w http.ResponseWriter, detail object) {
	send(w, http.StatusUnprocessableEntity, object{"message": "Validation Failed", "documentation_url": documentation, "errors": []object{detail}})
}

// decode reads r's body into v, or else answers r and returns false.
func decode(w http.ResponseWriter, r *http.Request, v any) bool {
	err := json.NewDecoder(r.Body).Decode(v)
	if err != nil {
		fail(w, http.StatusBadRequest, "Problems parsing JSON")
	}
	return err == nil
}

// pathID returns the number in r's path, or 0.
func pathID(r *http.Request, name string) int64 {
	id, _ := strconv.ParseInt(r.PathValue(name), 10, 64)
	return id
}
