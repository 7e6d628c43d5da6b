package otlp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
	"google.golang.org/protobuf/encoding/protowire"
)

const (
	typeProtobuf = "application/x-protobuf"
	typeJSON     = "application/json"

	responseLimit = 64 << 10
	longestWait   = time.Hour // whatever Retry-After says
)

var errTooLarge = errors.New("the receiver finds the request too large")

// interpret applies the protocol's rules to the answer to a request.
//
// Spans are given up only on the word of an OTLP receiver. An answer from
// something else at that address, such as a login page, is an error, so that
// they can be sent once the address or the credentials are mended.
func interpret(response *http.Response, spans int64) (Result, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, responseLimit))
	if err != nil {
		return Result{}, err
	}
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	rejected, message := decode(kind, body)
	status := response.StatusCode
	failure := fmt.Errorf("the receiver answered %d %s", status, http.StatusText(status))

	switch {
	case status/100 == 2 && kind == "text/html":
		return Result{}, backoff.Permanent(errors.New("a web page answered; OTLP/HTTP is usually on port 4318"))
	case status/100 == 2:
		rejected = min(max(rejected, 0), spans)
		return Result{Accepted: spans - rejected, Rejected: rejected, Message: message}, nil
	case status == http.StatusBadRequest && (kind == typeProtobuf || kind == typeJSON):
		return Result{Rejected: spans, Message: cmp.Or(message, failure.Error())}, nil
	case status == http.StatusRequestEntityTooLarge:
		return Result{}, backoff.Permanent(errTooLarge)
	case status == http.StatusTooManyRequests, status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		if wait := retryAfter(response.Header.Get("Retry-After")); wait > 0 {
			return Result{}, fmt.Errorf("%w: %w", failure, &backoff.RetryAfterError{Duration: wait})
		}
		return Result{}, failure
	}
	return Result{}, backoff.Permanent(fmt.Errorf("%w; check the endpoint and its headers", failure))
}

// retryAfter reads a number of seconds or a date, and gives 0 for neither.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return min(time.Duration(seconds)*time.Second, longestWait)
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(time.Until(at), longestWait)
	}
	return 0
}

// decode reads an ExportTraceServiceResponse or a Status; a body that is
// neither says nothing. OpenTelemetry's own types for these two import gRPC,
// which would slow the start of every command.
func decode(kind string, body []byte) (rejected int64, message string) {
	if kind == typeJSON {
		var answer struct {
			Message        string
			PartialSuccess struct {
				RejectedSpans json.Number
				ErrorMessage  string
			}
		}
		_ = json.Unmarshal(body, &answer)
		rejected, _ = answer.PartialSuccess.RejectedSpans.Int64()
		return rejected, cmp.Or(answer.PartialSuccess.ErrorMessage, answer.Message)
	}
	if kind != typeProtobuf {
		return 0, ""
	}
	// Response is {1: {1: rejected, 2: message}}, and Status {1: code, 2: message}.
	partial, _ := protowire.ConsumeBytes(field(body, 1, protowire.BytesType))
	count, _ := protowire.ConsumeVarint(field(partial, 1, protowire.VarintType))
	warning, _ := protowire.ConsumeString(field(partial, 2, protowire.BytesType))
	reason, _ := protowire.ConsumeString(field(body, 2, protowire.BytesType))
	return int64(count), cmp.Or(warning, reason)
}

// field returns the encoded value of one field of a message, or nil.
func field(message []byte, want protowire.Number, wantType protowire.Type) []byte {
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return nil
		}
		if number == want && kind == wantType {
			return message[protowire.SizeTag(number):length]
		}
		message = message[length:]
	}
	return nil
}
