package bridge

// Swap is one document's part in [Store.Swap]. An empty value stands for no document.
type Swap struct {
	Kind, Name string
	// Old must be stored now. When New is the same, the document is only checked.
	Old, New []byte
}

// DocumentKey is how a [Notice] names a document.
func DocumentKey(kind, name string) string { return kind + "/" + name }
