package git

import "syscall"

// endWithParent keeps the git of a killed tewake from writing in a workspace that a
// resumed run has taken over.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }
