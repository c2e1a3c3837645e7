package planfile

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// extensions tells a file's name from a method's, as in server.stop.
var extensions = sync.OnceValue(func() []string {
	return strings.Fields(".go .mod .rs .py .rb .php .java .kt .swift .cs .csproj .c .h .cc .cpp .hpp .ts .tsx .js .jsx .mjs .cjs .vue .svelte .dart .ex .exs " +
		".scala .lua .sh .sql .proto .graphql .prisma .tf .html .css .scss .json .yaml .yml .toml .xml .ini .md .mdx .txt .http")
})

func isFileName(word string) bool {
	extension := path.Ext(word)
	return len(word) > len(extension) && slices.Contains(extensions(), extension)
}

// products are named like files.
var products = []string{"Node.js", "Next.js", "Vue.js", "Nuxt.js", "React.js", "Express.js", "Three.js", "Chart.js", "D3.js"}

// hints returns the names of files in lines of prose, other than files.
func hints(lines, files []string) []string {
	var names []string
	for _, s := range lines {
		for word := range strings.FieldsFuncSeq(s, endsPath) {
			if word = strings.TrimRight(word, "."); isFileName(word) && !strings.HasPrefix(word, "//") && !slices.Contains(products, word) {
				names = append(names, strings.TrimPrefix(word, "./"))
			}
		}
	}
	if names = unique(slices.Concat(files, names)); len(names) == len(files) {
		return nil
	}
	return names[len(files):]
}

func endsPath(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && !strings.ContainsRune("._-/@", r)
}
