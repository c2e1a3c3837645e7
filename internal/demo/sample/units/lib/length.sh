convert_km_to_miles() {
	require_number "$1"
	echo $(($1 * 621 / 1000))
}
