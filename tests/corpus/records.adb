--  Variant records, fixed point, packed arrays and nested subprograms.
with Ada.Text_IO; use Ada.Text_IO;

procedure Records is
   type Kind is (Empty, Number, Text);
   type Money is delta 0.01 range -1000.0 .. 1000.0;
   type Bits is array (1 .. 12) of Boolean with Pack;
   type Item (Form : Kind; Length : Natural) is record
      Price : Money := 1.5;
      case Form is
         when Empty => null;
         when Number => Value : Integer := 0;
         when Text => Words : String (1 .. Length) := (others => 'x');
      end case;
   end record;
   Flags : Bits := (others => False);

   function Weigh (Thing : Item; Extra, Scale : Integer; Label : String) return Integer is
      Result : Integer := Extra;
   begin
      for Index in Label'Range loop
         Result := Result + Thing.Length * Scale;
         Flags (1 + Index mod 12) := True;
      end loop;
      return Result;
   end Weigh;

   Sample : Item (Text, 3);
begin
   Put_Line (Integer'Image (Weigh (Sample, 1, 2, Sample.Words)));
exception
   when Constraint_Error => Put_Line ("out of range");
end Records;
