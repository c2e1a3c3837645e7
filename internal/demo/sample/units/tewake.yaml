checks:
  test: sh test.sh
  lint: for file in *.sh lib/*.sh test/*.sh; do sh -n "$file" || exit; done
