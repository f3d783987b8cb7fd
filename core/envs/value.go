package envs

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Show writes an argument as JSON.
func Show(value any) string {
	text, _ := json.Marshal(Storable(value)) // an argument is a value of JSON
	return string(text)
}

// Storable is a value as JSON holds it, with "inf" and "-inf" for the numbers that it lacks.
func Storable(value any) any {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Int:
		return float64(v.Int())
	case reflect.String:
		return v.String()
	case reflect.Float64:
		if x := v.Float(); math.IsInf(x, 0) || math.IsNaN(x) {
			return strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+"))
		}
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = Storable(v.Index(i).Interface())
		}
		return items
	}
	return value
}

// convert gives a value of JSON the type of model.
func convert(value, model any) (converted any, ok bool) {
	switch model := model.(type) {
	case float64:
		return number(value)
	case int:
		x, ok := number(value)
		return int(x), ok && x == math.Trunc(x) && math.Abs(x) <= math.MaxInt32
	case bool:
		return as[bool](value)
	case string:
		return as[string](value)
	case File:
		path, ok := as[string](value)
		return File(path), ok
	case []float64:
		numbers, ok := list(value, number)
		return numbers, ok && (len(model) == 0 || len(numbers) == len(model))
	case []string:
		return list(value, as[string])
	}
	return value, true
}

func describeType(model any) string {
	switch model := model.(type) {
	case float64:
		return "a number"
	case int:
		return "a whole number"
	case bool:
		return "true or false"
	case []float64:
		if len(model) == 0 {
			return "a list of numbers"
		}
		return fmt.Sprintf("a list of %d numbers", len(model))
	case []string:
		return "a list of names"
	}
	return "a name"
}

func as[T any](value any) (T, bool) {
	converted, ok := value.(T)
	return converted, ok
}

// number also reads one that is quoted, as "inf" must be.
func number(value any) (float64, bool) {
	if text, quoted := value.(string); quoted {
		x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return x, err == nil && !math.IsNaN(x)
	}
	x, ok := value.(float64)
	return x, ok && !math.IsNaN(x)
}

func list[T any](value any, item func(any) (T, bool)) ([]T, bool) {
	values, ok := value.([]any)
	if text, typed := value.(string); typed { // such as Python's (0.7, inf), which is no JSON
		for part := range strings.SplitSeq(strings.Trim(text, "()[], "), ",") {
			values, ok = append(values, strings.TrimSpace(part)), true
		}
	}
	items := make([]T, len(values))
	for i := 0; ok && i < len(values); i++ {
		items[i], ok = item(values[i])
	}
	return items, ok
}
