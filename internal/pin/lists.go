package pin

import "slices"

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// prefer keeps the items that pass, or all of them if none does.
func prefer[T any](items []T, passes func(T) bool) []T {
	if kept := filter(items, passes); len(kept) > 0 {
		return kept
	}
	return items
}

func describe[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}
