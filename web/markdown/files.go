package markdown

import (
	"net/url"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// File is one that links and images may name.
type File struct {
	Name  string
	Page  string // where a link to it leads
	Image string // the address of its bytes, if it is an image
}

const fileAttribute = "file"

// attach marks each link and image whose address names a file.
func attach(root ast.Node, files []File) {
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it returns no error
		if address := destination(node); entering && len(files) > 0 && address != nil && !followable.Match(address) {
			if file := named(string(util.UnescapePunctuations(address)), files); file.Name != "" {
				node.SetAttributeString(fileAttribute, file)
			}
		}
		return ast.WalkContinue, nil
	})
}

// named gives the first file with the longest name that ends an address, since
// an agent writes the path that the file had on its own machine.
func named(address string, files []File) (found File) {
	decoded, _ := url.PathUnescape(address) // an address that isn't encoded is tried as it is
	for _, file := range files {
		if len(file.Name) > len(found.Name) && (endsWith(address, file.Name) || endsWith(decoded, file.Name)) {
			found = file
		}
	}
	return found
}

func endsWith(path, name string) bool {
	folder, ok := strings.CutSuffix(path, name)
	return ok && (folder == "" || strings.HasSuffix(folder, "/"))
}

func fileOf(node ast.Node) (File, bool) {
	value, _ := node.AttributeString(fileAttribute)
	file, ok := value.(File)
	return file, ok
}
