package main

import "errors"

func refuse([]string) error { return errors.ErrUnsupported }
