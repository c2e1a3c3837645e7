expect 26 km-to-miles 42
refuse km-to-miles far
