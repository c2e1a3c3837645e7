// Command network is the server and the client of scenarios, on a port of 127.0.0.1:
//
//	network serve PORT FILE READY   answers with FILE, and creates READY once it listens or cannot
//	network ask PORT                prints the answer
package main

import (
	"io"
	"log"
	"net"
	"os"
)

func main() {
	address := "127.0.0.1:" + os.Args[2]
	if os.Args[1] == "serve" {
		log.Fatal(serve(address, os.Args[3], os.Args[4]))
	}
	conn, err := net.Dial("tcp", address)
	if err == nil {
		_, err = io.Copy(os.Stdout, conn)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func serve(address, file, ready string) error {
	answer, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err := os.WriteFile(ready, nil, 0o666); err != nil {
		return err
	}
	for err == nil {
		var conn net.Conn
		if conn, err = listener.Accept(); err == nil {
			_, _ = conn.Write(answer) // the client may have gone
			err = conn.Close()
		}
	}
	return err
}
