// Package ports keeps sandboxes from meeting on a TCP port, while all of them stay on
// the machine's own network.
//
// The first sandbox to bind a port claims it, and uses it as any program would. To
// every other sandbox that port then looks free: a connection is refused, and a server
// that binds it is moved to another port, to which that sandbox's connections are led.
// Ports that no sandbox has claimed, such as that of the user's database, are left alone.
package ports
