package index

// StoredBytes returns about how much of the store holds a file's spans and
// prompts. That is what stays of the file once it is deleted.
func (v *View) StoredBytes(file *File) (size int64) {
	for _, chunk := range v.tx.under(chunksBucket, numbers(file.Number)) {
		size += int64(len(chunk))
	}
	for _, text := range v.tx.under(turnsBucket, numbers(file.Number)) {
		size += int64(len(v.tx.get(textsBucket, text)))
	}
	return size
}
