// Command peer is a composition function, served by the SDK, that gives one recorded response.
package main

import (
	"context"
	"os"

	"github.com/alecthomas/kong"
	function "github.com/crossplane/function-sdk-go"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
)

type peer struct {
	Way      string `arg:"" enum:"floor,usual" help:"Whether to return the response as it is, or to build it in the SDK's usual way."`
	Response string `arg:"" help:"The file that holds the response."`
	Address  string `help:"The address to listen on." required:""`
	Insecure bool   `help:"Serve without mTLS."`
}

func main() {
	cli := kong.Parse(&peer{})
	cli.FatalIfErrorf(cli.Run())
}

func (p *peer) Run() error {
	recorded, err := os.ReadFile(p.Response)
	if err != nil {
		return err
	}
	rsp := &fnv1.RunFunctionResponse{}
	if err := proto.Unmarshal(recorded, rsp); err != nil {
		return err
	}
	var f fnv1.FunctionRunnerServiceServer = &floor{rsp: rsp}
	if p.Way == "usual" {
		if f, err = newUsual(rsp); err != nil {
			return err
		}
	}
	return function.Serve(f, function.Listen("tcp", p.Address), function.Insecure(p.Insecure), function.WithMetricsServer(""))
}

// floor costs what gRPC and protobuf do, and nothing more.
type floor struct {
	fnv1.UnimplementedFunctionRunnerServiceServer

	rsp *fnv1.RunFunctionResponse
}

func (f *floor) RunFunction(context.Context, *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	return f.rsp, nil
}
