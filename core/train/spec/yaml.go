package spec

import (
	"fmt"

	"go.yaml.in/yaml/v3"
)

// maxYAMLKeys bounds an object, since the decoder compares every pair of its keys and reports each pair that is equal.
const maxYAMLKeys = 1000

func parseYAML(text []byte) (value any, err error) {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil || root.IsZero() {
		return nil, err
	}
	if err := checkKeys(&root); err != nil {
		return nil, err
	}
	err = root.Decode(&value)
	return value, err
}

func checkKeys(node *yaml.Node) error {
	seen := map[string]bool{}
	for i, inner := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			if seen[inner.Value] {
				return fmt.Errorf("line %d: the key %.40q is given twice", inner.Line, inner.Value)
			}
			if seen[inner.Value] = true; len(seen) > maxYAMLKeys {
				return fmt.Errorf("line %d: an object has more than the limit of %d keys", inner.Line, maxYAMLKeys)
			}
		}
		if err := checkKeys(inner); err != nil {
			return err
		}
	}
	return nil
}
