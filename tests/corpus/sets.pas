{ Sets, variant records, classes and open arrays. }
program Sets;
{$mode objfpc}

type
  Colour = (Red, Green, Blue);
  Shape = record
    case Round: Boolean of
      True: (Radius: Real);
      False: (Width, Height: Integer);
  end;
  Counter = class
    Count: Integer;
    procedure Add(Step: Integer; var Total: Integer);
  end;

procedure Counter.Add(Step: Integer; var Total: Integer);
begin
  Count := Count + Step;
  Total := Total + Count;
end;

function Sum(const Values: array of Integer; Title: string): Integer;
var
  Index: Integer;
begin
  Result := Length(Title);
  for Index := 0 to High(Values) do
    Result := Result + Values[Index];
end;

var
  Palette: set of Colour = [Red, Blue];
  Box: Shape;
begin
  Box.Width := Sum([1, 2, 3], 'sum');
  Counter.Create.Add(2, Box.Width);
  WriteLn(Box.Width, Green in Palette);
end.
